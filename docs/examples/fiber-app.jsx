// React Three Fiber: the level lives in React's state, so it applies a frame late.
import { addEffect, Canvas, useFrame } from "@react-three/fiber";
import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { createScheduler } from "./scheduler.mjs";

const SCALES = [1, 0.87, 0.75, 0.62, 0.5];

function usePixelRatio() {
  const [level, setLevel] = useState(0);
  useEffect(() => {
    const levels = SCALES.map((scale) => scale ** 2);
    const scheduler = createScheduler({ levels, onChange: setLevel });
    return addEffect((timestamp) => scheduler.next(timestamp));
  }, []);
  return devicePixelRatio * SCALES[level];
}

function Knot() {
  const mesh = useRef();
  useFrame((_, seconds) => mesh.current.rotateY(seconds));
  return (
    <mesh ref={mesh}>
      <torusKnotGeometry />
      <meshNormalMaterial />
    </mesh>
  );
}

function App() {
  return (
    <Canvas dpr={usePixelRatio()} style={{ height: "100vh" }}>
      <Knot />
    </Canvas>
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<App />);
