/** catalogue.json, which harness/demo.py writes. */
interface Catalogue {
  schedulers: Entry[];
  workloads: Entry[];
  blocks: WeightBlock[];
}

interface Entry {
  name: string;
  url: string;
  kind?: "rendered" | "synthetic" | "own";
}

/** A matrix within the network's parameters, with a label for each row. */
interface WeightBlock {
  at: number;
  columns: number;
  rows: string[];
}

interface Figures {
  jank: number;
  quality: number;
  changesPerMin: number;
  loss: number;
  p95Ms: number;
}
