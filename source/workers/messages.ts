import type {Fault} from '../journal/events.js';
import type {TrialLink} from '../trial/link.js';

export type LinkCall = {method: keyof TrialLink; parameters: unknown[]; question?: number};

export type Answer = {type: 'answer'; question: number; value?: unknown; fault?: Fault};

export type ToWorker = {type: 'job'; name: string; input: unknown} | Answer;

export type JobResult = {value?: unknown; error?: string; isReusable: boolean};

export type FromWorker = ({type: 'link'} & LinkCall) | ({type: 'result'} & JobResult);
