export const FORMATS = { t20: "T20", odi: "One-day", hundred: "The Hundred" };

/** Only a certainty is shown as 0% or 100%. */
export function percent(chance) {
  if (chance <= 0 || chance > 1 - 1e-12) return chance > 0.5 ? "100%" : "0%";
  return chance < 0.01 ? "<1%" : chance > 0.99 ? ">99%" : `${Math.round(100 * chance)}%`;
}

export function signed(value, digits = 1) {
  const size = Math.abs(value).toFixed(digits);
  return Number(size) ? `${value > 0 ? "+" : "−"}${size}` : size;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const joined = (...parts) => parts.filter(Boolean).join(" · ");

export const day = (date) =>
  new Date(date).toLocaleDateString("en-GB", {
    day: "numeric",
    month: "short",
    year: "numeric",
    timeZone: "UTC",
  });

export const setting = ({ gender, format, competition, venue }) =>
  joined(
    `${gender === "women" ? "Women's" : "Men's"} ${FORMATS[format].replace("The ", "")}`,
    competition,
    venue,
  );

export const provenance = ({ ratings_date, in_training }) =>
  (ratings_date
    ? `Ratings to ${day(ratings_date)}.`
    : "No ratings are this early, so the sides start level.") +
  (in_training ? " The model was trained on matches of this date, which can flatter it." : "");
