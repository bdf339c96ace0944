// What the report command writes into the page. A time is in milliseconds since 1970, and a figure that
// is absent was not measured. A field named after a list of the index holds a position in that list.

import type {PackedRows} from '#page/data/packed-rows.js';

export type Status = 'COMPLETE' | 'FAIL' | 'ABORT' | 'UNFINISHED';

/** The block that is read when the page opens. */
export interface Index {
  /** Each row is a `Run`. They are in the order in which they ended. */
  runs: PackedRows[];
  jobs: Job[];
  datasets: Dataset[];
  schemas: Column[][];
  alerts: Alert[];
  /** Whether there were enough runs for `check` to expect any rows or duration. */
  judged: boolean;
  /** Older runs for which the page had no room. */
  omittedRuns: number;
  /** Absent if the graph was too large to lay out. */
  picture?: Picture;
}

/** Runs that do the same thing night after night. */
export interface Job {
  title: string;
  /** The name of the application that it is, or is a part of. */
  application: string;
  isApplication?: true;
}

export interface Run {
  id: string;
  job: number;
  /** The job's name as the events give it. */
  name: string;
  status: Status;
  /** The time of the ending, or else of the last event. */
  end: number;
  /** From its START to `end`. The page works out the next two from it. */
  elapsed?: number;
  start?: number;
  millis?: number;
  /** What the earlier runs of its job took for such rows, by the rule of `check`. */
  usualMillis?: number;
  /** The completed run with which it is compared at first. */
  precedent?: number;
  parent?: number;
  /** Such as "pipeline.py:42". */
  origin?: string;
  description?: string;
  /** Its sender could not see the ending, and inferred the status. */
  unseen?: true;
  /** Why it was aborted, or why its ending was not seen. */
  reason?: string;
  cause?: string;
  /** The line of the user's code that raised the cause. */
  causeAt?: string;
  committed?: true;
  findings?: Finding[];
  /** What its sender could not understand. */
  gaps?: string[];
  inputs?: Use[];
  outputs?: Use[];
}

export interface Finding {
  kind: string;
  message: string;
  stageId?: number;
  recoverableMillis?: number;
}

/** One input or output of one run. */
export interface Use {
  dataset: number;
  /** The real location, if the dataset's own is folded. */
  path?: string;
  partitions?: string[];
  schema?: number;
  rows?: number;
  bytes?: number;
  files?: number;
  /** Such as "overwrite", "from cache" or "10 inserted, 5 updated". */
  notes?: string[];
}

export interface Dataset {
  /** Short, and unlike that of any other dataset. */
  title: string;
  location: string;
  /** The rows of its latest writes, or else reads, oldest first. */
  recentRows: number[];
}

export type Column = [name: string, type: string];

/** A dataset or a column. The block `lineage` lists them, with the datasets first and in their order. */
export interface Spot {
  dataset: number;
  column?: string;
  upstream: Step[];
  downstream: Step[];
  /** The columns that filter, join, group or sort a dataset's rows. */
  shapedBy?: Step[];
}

export interface Step {
  /** A position among the spots. */
  to: number;
  /** Between columns, such as "aggregation" or "join, filter". */
  how: string;
}

export interface Alert {
  kind: string;
  message: string;
  /** That of its `Point`. */
  time: number;
  run: number;
  dataset?: number;
}

export interface Picture {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

/** A dataset, or a job that writes none. */
export interface Box {
  dataset?: number;
  job?: number;
  title: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Arrow {
  /** Positions in `boxes`. */
  from: number;
  to: number;
  /** The x and y of each corner. */
  route: number[];
}

/** The block `history-<dataset>`. */
export interface DatasetHistory {
  series: Series[];
  /** Oldest first. */
  versions: SchemaVersion[];
}

export interface SchemaVersion {
  run: number;
  schema: number;
  /** Empty if it is not known to replace another, as the first is. */
  changes: string[];
}

/** What one application wrote to a dataset, or read. */
export interface Series {
  application: string;
  written: boolean;
  /** Each row is a `Point`. */
  points: PackedRows[];
}

export type Band = [low: number, high: number];

/** One run of the application, or one hour of a stream. */
export interface Point {
  time: number;
  /** The last of its actions that used the dataset. */
  run: number;
  otherRuns?: number[];
  /** Figures that are left out, since they are those of `run`. */
  asInRun?: ('rows' | 'bytes' | 'millis')[];
  rows?: number;
  bytes?: number;
  millis?: number;
  expectedRows?: Band;
  expectedMillis?: Band;
}

/**
 * A block `details-<number>`, by run. The block `detailed` gives that number for each run: null if its
 * events have no such detail, and -1 if the page had no room for it.
 */
export type Details = Record<number, Detail>;

/** The bulky parts of a run. Facets are as their sender made them. */
export interface Detail {
  error?: string;
  stackTrace?: string;
  sql?: string;
  stages?: StageFacet;
  usage?: UsageFacet;
  iceberg?: IcebergReport[];
}

export interface IcebergReport {
  kind: 'Scan' | 'Commit';
  table: string;
  facet: Record<string, unknown>;
}

export interface Forecast {
  forecast?: {slots: number; millis: number}[];
  floorMillis?: number;
}

export interface StageFacet extends Forecast {
  slots?: number;
  shuffleCount?: number;
  criticalPath?: number[];
  stages?: Stage[];
  omittedStages?: number;
  taskMillis?: number;
  driverMillis?: number;
}

export interface UsageFacet extends Forecast {
  slots?: number;
  executors?: number;
  slotMillis?: number;
  coreMillis?: number;
  spillBytes?: number;
  taskMillis?: number;
  driverMillis?: number;
  inputBytes?: number;
  shuffleBytes?: number;
  outputBytes?: number;
  peakHeapBytes?: number;
  executorMemoryBytes?: number;
}

export interface Moved {
  rows?: number;
  bytes?: number;
  pieces?: number;
}

export interface Stage {
  /** Added by the command. The matching stage of another run has the same. */
  key: string;
  stageId: number;
  jobId?: number;
  attempts?: number;
  status?: string;
  startTime: string;
  endTime?: string;
  role?: string;
  parents?: number[];
  repeats?: number;
  operators?: string[];
  boundary?: {cause?: string; keys?: string[]};
  tasks?: {succeeded?: number; failed?: number; killed?: number};
  taskMillis?: {min?: number; median?: number; p95?: number; max?: number; total?: number};
  barrierWaitMillis?: number;
  idleSlotMillis?: number;
  input?: Moved;
  output?: Moved;
  shuffleRead?: Moved;
  shuffleWrite?: Moved;
  cpuMillis?: number;
  gcMillis?: number;
  fetchWaitMillis?: number;
  spillBytes?: number;
  peakMemoryBytes?: number;
  slowest?: {partition?: number; executor?: string; millis?: number; rows?: number}[];
  busySlots?: number[];
}
