// How names and numbers are written.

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

export function finalScore(score, target) {
  const verb = score >= target ? "reaches" : "misses";
  return `Final score ${decimal(score)}, which ${verb} the target of ${decimal(target)}.`;
}
