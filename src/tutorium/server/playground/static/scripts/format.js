// How names and numbers are written.

const MOST_DECIMALS = 17;

export function words(name) {
  return name.replaceAll("_", " ");
}

export function label(name) {
  return words(name).replace(/^./u, (first) => first.toUpperCase());
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

export function decimal(number) {
  return number.toFixed(2);
}

export function signed(number, digits = 0) {
  const size = Math.abs(number).toFixed(digits);
  return Number(size) === 0 ? size : `${number < 0 ? "−" : "+"}${size}`;
}

/** The fewest decimals, from two, with which unequal `numbers` do not look equal. */
export function decimalsFor(numbers) {
  const looks = (digits) => new Set(numbers.map((number) => number.toFixed(digits))).size;
  let digits = 2;
  while (looks(digits) < looks(MOST_DECIMALS)) digits += 1;
  return digits;
}

/** A score, so written that it is plain on which side of `mark` it lies. */
export function beside(score, mark) {
  return score.toFixed(decimalsFor([score, mark]));
}

export function points(share) {
  const whole = Math.round(100 * share);
  return `${signed(whole)} ${Math.abs(whole) === 1 ? "point" : "points"}`;
}

export function finalScore(score, target) {
  const verb = score >= target ? "reaches" : "misses";
  return `Final score ${beside(score, target)}, which ${verb} the target of ${decimal(target)}.`;
}
