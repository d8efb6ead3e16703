// What the exporter generates from harness/core. Served as core.js, or joined to a driver file.
import type { Level } from "./runtime/scheduler.js";

export const INTERVAL_MS: number, STEP_MS: number, COST_MS: number, DRAW_MS: number;
export const LAG_MS: number, SLACK_MS: number;
export const LEVEL: number, MISSED: number, BUDGET_MS: number, DEADLINE_MS: number;
export const HEAP_GROWTH_BYTES: number, INPUT_EVENTS: number, SCROLL_VIEWPORTS: number;
export const ANIMATIONS: number, MUTATIONS: number, ANNOUNCED_MS: number, CORES: number;
export const IDLE_CALLS: number, DECIDE_MS: number, SIGNALS: number, SIGNAL_NAMES: string[];
export const SHEDDABLE_MS: number, FIXED_MS: number, QUALITY: number[];
export const JANK_TOLERANCE_MS: number;
export const IDLE_NEEDS_MS: number, PERIOD_MS: number, LEVEL_NAMES: string[];
export const SEAMLESS: number, LEVELS: number, SHARES: number, MOST_LEVELS: number;
export const REASON: number, NO_GAIN: number, REST: number;

type Display = { vsync: boolean; target_ms: number; track: Float64Array };
type Briefing = {
  shares: Float64Array;
  choices: Float64Array;
  vsync: boolean;
  seamless: boolean;
  target_ms: number;
  told: Float64Array;
};
type Load = { work: Float64Array };

export function initialState(): { state: object; display: Display; briefing: Briefing };
export function brief(briefing: Briefing, frame: Float64Array): void;
export function accept(briefing: Briefing, choice: number): Level;
export const anyLadder: boolean;
export function judge(display: Display, frame: Float64Array): void;
export function decide(state: object, frame: Float64Array): Level;
export function idle(state: unknown): void;
export const useIdleTime: typeof import("./runtime/idle.js").useIdleTime | null;
export const watchPage: typeof import("./runtime/sensors.js").watchPage | null;
export const watchForRest: typeof import("./runtime/rest.js").watchForRest | null;
export const usersDecide: ((frame: object) => Level) | null;
export function initialLoad(): Load;
export function advance(load: Load, index: number): void;
