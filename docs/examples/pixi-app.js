// PixiJS 8: each level is a resolution.
import { Application, Graphics, UPDATE_PRIORITY } from "pixi.js";
import { createScheduler } from "./scheduler.mjs";

const SCALES = [1, 0.87, 0.75, 0.62, 0.5];

async function main() {
  const app = new Application();
  await app.init({ resizeTo: window, resolution: devicePixelRatio, autoDensity: true });
  document.body.append(app.canvas);
  const star = app.stage.addChild(new Graphics().star(0, 0, 5, 100).fill("gold"));
  star.position.set(innerWidth / 2, innerHeight / 2);

  const scheduler = createScheduler({
    levels: SCALES.map((scale) => scale ** 2),
    onChange(level) {
      app.renderer.resize(app.screen.width, app.screen.height, devicePixelRatio * SCALES[level]);
    },
  });
  // While a frame runs, lastTime is still the last frame's timestamp.
  const decide = (ticker) => scheduler.next(ticker.lastTime + ticker.elapsedMS);
  app.ticker.add(decide, null, UPDATE_PRIORITY.INTERACTION);
  app.ticker.add((ticker) => {
    star.rotation += ticker.deltaMS / 1000;
  });
}

main();
