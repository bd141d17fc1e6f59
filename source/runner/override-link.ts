import type {ExecutionLink} from './executor.js';

type Overrides = Partial<Omit<ExecutionLink, 'taskFault'>>;

/** A link that passes every call on to `link`, but for those in `overrides`. */
export function overrideLink(link: ExecutionLink, overrides: Overrides): ExecutionLink {
	return {
		signal: link.signal,
		evidenceSignal: link.evidenceSignal,
		clock: link.clock,
		enter: link.enter.bind(link),
		record: link.record.bind(link),
		transcript: link.transcript.bind(link),
		doing: link.doing.bind(link),
		streamed: link.streamed.bind(link),
		observed: link.observed.bind(link),
		attached: link.attached.bind(link),
		noted: link.noted.bind(link),
		requested: link.requested.bind(link),
		answered: link.answered.bind(link),
		recall: link.recall.bind(link),
		recallPart: link.recallPart.bind(link),
		cannotReplay: link.cannotReplay.bind(link),
		hide: link.hide.bind(link),
		tested: link.tested.bind(link),
		holdClock: link.holdClock.bind(link),
		releaseClock: link.releaseClock.bind(link),
		fail: link.fail.bind(link),
		withdraw: link.withdraw.bind(link),
		untilTimeIsUp: link.untilTimeIsUp.bind(link),
		reserve: link.reserve.bind(link),
		settle: link.settle.bind(link),
		died: link.died.bind(link),
		...overrides,
		// It is set only as the trial fails, so a copy would not do.
		get taskFault() {
			return link.taskFault;
		},
	};
}
