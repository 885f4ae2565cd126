// One teacher's episode with one student: where it stands, and how it got there.

import { Session } from "./session.js";

export class Run {
  /** Each step's `action`, `correct`, `reward`, `info`, and `gain` unless mastery is hidden. */
  steps = [];
  /** The task's score after each number of turns, where it is known. */
  scores = new Map();
  observation;
  done = false;

  static async start(mount, setup) {
    const run = new Run();
    run.session = new Session(mount, setup);
    await run.#see(await run.session.start());
    return run;
  }

  async move(path, body) {
    const answer = await this.session.move(path, body);
    const { observation, reward, info } = answer;
    const { last_action: action, last_correct: correct } = observation;
    const [before, after] = [this.observation, observation].map(
      (seen) => seen.masteries?.[action.subject][action.topic],
    );
    const gain = observation.masteries ? after - before : null;
    this.steps.push({ action, correct, reward, info, gain });
    await this.#see(answer);
  }

  async #see({ observation, done }) {
    this.observation = observation;
    this.done = done;
    const turn = observation.turn ?? observation.step;
    if (done) {
      this.scores.set(turn, observation.score);
      await this.session.release();
    } else if (observation.masteries && !this.scores.has(turn)) {
      // The move has been made, so a failure here may only leave a gap in the chart.
      const grade = await this.session.ask("POST", "grade").catch(() => null);
      if (grade) this.scores.set(turn, grade.score);
    }
  }
}
