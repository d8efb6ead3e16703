// three.js: each level is a pixel ratio.
import * as THREE from "three";
import { createScheduler } from "./scheduler.mjs";

const SCALES = [1, 0.87, 0.75, 0.62, 0.5];

const renderer = new THREE.WebGLRenderer();
renderer.setPixelRatio(devicePixelRatio);
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(50, innerWidth / innerHeight);
camera.position.z = 5;
const knot = new THREE.Mesh(new THREE.TorusKnotGeometry(), new THREE.MeshNormalMaterial());

const scheduler = createScheduler({
  levels: SCALES.map((scale) => scale ** 2),
  onChange: (level) => renderer.setPixelRatio(devicePixelRatio * SCALES[level]),
});
renderer.setAnimationLoop((timestamp) => {
  scheduler.next(timestamp);
  knot.rotation.y = timestamp / 1000;
  renderer.render(knot, camera);
});
