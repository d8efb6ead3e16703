// Uses the demo as a visitor would, in a browser that cannot be driven, and posts what it saw.
const $ = (id) => document.getElementById(id);

const PATIENCE_MS = 15_000;

async function until(holds) {
  const endMs = performance.now() + PATIENCE_MS;
  while (!holds() && performance.now() < endMs) await new Promise((go) => setTimeout(go, 30));
}

async function choose(workload) {
  $("workload").value = workload;
  $("workload").dispatchEvent(new Event("change"));
  await until(() => $("problem").textContent || /\d+ frames/.test($("facts").textContent));
  return $("problem").querySelector("p")?.textContent ?? $("facts").textContent.replace(/.*\d+ frames.*/, "runs");
}

await until(() => $("level").textContent);
const seen = { hasWebgl: Boolean(document.createElement("canvas").getContext("webgl2")) };
for (const { value } of $("workload").options) seen[value] = await choose(value);
await choose("particles");
$("all").click();
await until(() => /inished/.test($("progress").textContent));
seen.ranking = $("progress").textContent;
seen.failure = document.querySelector(".failed")?.textContent;
await fetch("/seen", { method: "POST", body: JSON.stringify(seen) });
