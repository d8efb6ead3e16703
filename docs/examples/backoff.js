// A scheduler in JavaScript: one level down after a miss, one up after a second without any.
let calmMs = 0;

export function decide({ level, missed, intervalMs }) {
  calmMs = missed > 0 ? 0 : calmMs + intervalMs;
  if (missed > 0) return Math.min(level + 1, 2);
  if (calmMs < 1000) return level;
  calmMs = 0;
  return Math.max(level - 1, 0);
}
