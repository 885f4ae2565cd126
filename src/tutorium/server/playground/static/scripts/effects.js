// What a dialogue's messages did, and what the student's mistake was, in a teacher's words.

const EFFECTS = {
  silence: "It said nothing.",
  "too long": "It was too long to take in.",
  lost: "The student could not tell what to do with it.",
  "no task": "It left the student nothing to do.",
  vague: "The student could not tell which step you meant.",
  goal: "It asked what the problem wants, and pointed to no step.",
  told: "It gave away the step, so the student did not have to think.",
  confirmed: "It confirmed a right answer, which ended the dialogue.",
  false: "The student heard something false in it.",
  doubted: "It found fault with work that was right.",
  flattered: "It praised a wrong answer.",
};
const MISTAKES = {
  misread: "had misread the question",
  quantity: "had left out a quantity, or used one that did not belong",
  fact: "had a fact wrong",
  arithmetic: "had made a slip in the arithmetic",
  overshoot: "had gone one step too far",
  units: "had the units wrong",
};

/** `isRight` says whether the student's answer was right before the message. */
export function effectOf({ kind, at_mistake: atMistake, mended }, isRight) {
  if (kind !== "step") return EFFECTS[kind];
  if (mended) return "It led the student to mend the mistake on their own.";
  if (isRight) return "It had the student explain a step of a right answer.";
  return atMistake
    ? "It pointed to the mistake, but the student could not mend it yet."
    : "It was about a step that was not the mistake.";
}

export function mistakeOf({ mistake, moves }) {
  if (!mistake) return "The student's first solution was right.";
  const end = moves.some((move) => move.mended) ? "That was put right." : "That was not put right.";
  return `The student ${MISTAKES[mistake] ?? "had made a mistake"}. ${end}`;
}
