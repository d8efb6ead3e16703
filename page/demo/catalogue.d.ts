/** catalogue.json, which harness/demo.py writes. */
interface Catalogue {
  schedulers: Entry[];
  workloads: Entry[];
  blocks: WeightBlock[];
  /** It changes with each edit to the user's files. */
  version?: string;
  /** Why the files cannot be served as they now are. */
  error?: string;
}

interface Entry {
  name: string;
  url: string;
  /** The URL under which the user's own JavaScript lies, if this is such. */
  folder?: string;
  /** How many of the module's first lines are the user's, if not all. */
  lines?: number;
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
