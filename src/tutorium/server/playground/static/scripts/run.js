// One teacher's episode with one student.
//
// An episode follows from its seed and its moves. So its log is all that needs keeping: when a
// move is due and the session is gone, the earlier ones are replayed in a new session.

import { Session } from "./session.js";

// The grader's last digits depend on what else is in its batch.
const TOLERANCE = 0.002;

export class StudentChanged extends Error {}

export class Run {
  #session;
  #record;
  #outlinePath;

  /**
   * `record` has the reset's `setup`, and gets the `outline` that all of its runs must share.
   * In the `log`, `scores` holds the task's score after each number of turns, where it is known.
   */
  constructor(server, { mount, outlinePath }, record, log) {
    this.log = log ?? { steps: [], scores: {}, observation: null, done: false };
    this.#record = record;
    this.#outlinePath = outlinePath;
    this.#session = new Session(server, mount, () => this.#replay());
  }

  async start() {
    const answer = await this.#session.start();
    this.#see(answer, await this.#scoreOf(answer));
  }

  /** Gives the new step. If `check(info)` throws, it is as if the move had not been made. */
  async move(path, body, check = () => {}) {
    const answer = await this.#session.ask("POST", path, body);
    const { observation, reward, info } = answer;
    try {
      check(info);
    } catch (error) {
      this.release();
      throw error;
    }
    const score = await this.#scoreOf(answer);
    const before = this.log.observation;
    const { last_action: action, last_correct: correct, feedback, student: reply } = observation;
    const mastery = ({ masteries }) => masteries[action.subject][action.topic];
    const gain = observation.masteries ? mastery(observation) - mastery(before) : null;
    const step = { path, body, action, correct, feedback, reply, reward, info, gain };
    this.log.steps.push(step);
    this.#see(answer, score);
    return step;
  }

  release() {
    this.#session.release();
  }

  async #replay() {
    const session = this.#session;
    let answer = await session.send("POST", "reset", this.#record.setup);
    const more = this.#outlinePath && (await session.send("GET", this.#outlinePath));
    const outline = { opening: answer.observation, ...more };
    requireAlike((this.#record.outline ??= outline), outline);
    for (const { path, body } of this.log.steps) answer = await session.send("POST", path, body);
    requireAlike(this.log.observation ?? answer.observation, answer.observation);
    return answer;
  }

  async #scoreOf({ observation, done }) {
    if (done || !observation.masteries) return observation.score;
    // The move has been made, so a failure here may only leave a gap in the chart.
    return (await this.#session.send("POST", "grade").catch(() => null))?.score;
  }

  #see({ observation, done }, score) {
    Object.assign(this.log, { observation, done });
    if (score !== undefined) this.log.scores[observation.turn ?? observation.step] = score;
    if (done) this.release();
  }
}

function requireAlike(known, found) {
  if (!areAlike(known, found)) throw new StudentChanged();
}

function areAlike(a, b) {
  if (typeof a === "number" && typeof b === "number") return Math.abs(a - b) < TOLERANCE;
  if (!(a instanceof Object && b instanceof Object)) return a === b;
  return Object.keys({ ...a, ...b }).every((name) => areAlike(a[name], b[name]));
}
