// What the exporter generates from harness/core/score.py.
export const QUALITY_WEIGHT: number, WARMUP_MS: number;

export function is_warming_up(frames: number, elapsedMs: number, limitMs: number): boolean;
export function step_on_grid(lateness: Float64Array, stepMs: number, periodMs: number): number;
export function vsyncs_missed(stepMs: number, periodMs: number): number;
export function share_of_slots(n: number, frames: number, missed: number, vsync: boolean): number;
export function loss(jank: number, flicker: number, quality: number, weight: number): number;
