// Writes numbers the same way in every locale. A missing value is a dash.

const wholeNumbers = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

const orDash = (write) => (value) => (value == null ? "–" : write(value));

/** Three significant digits, and never fewer than the whole part has. */
const significant = (value) => (Math.abs(value) < 100 ? threeDigits : wholeNumbers).format(value);

const format = {
  count: orDash((value) => wholeNumbers.format(value)),
  number: orDash(significant),
  rate: orDash((value) => `${significant(value)}/s`),
  ms: orDash((value) => (Math.abs(value) < 10_000 ? `${significant(value)} ms` : `${significant(value / 1000)} s`)),

  /** A share from 0 to 1. It never rounds to none or all unless it is. */
  percent: orDash((share) => {
    if (share > 0 && share < 0.00001) {
      return "<0.001%";
    }
    return share > 0.999 && share < 1 ? ">99.9%" : `${significant(share * 100)}%`;
  }),

  bytes: orDash((value) => {
    const power = Math.min(4, Math.floor(Math.log10(Math.max(1, value)) / 3));
    return `${significant(value / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
  }),

  bytesPerSecond: orDash((value) => `${format.bytes(value)}/s`),

  /** A moment on the run's clock, as m:ss or h:mm:ss. */
  clock: orDash((seconds) => {
    const whole = Math.floor(seconds);
    const two = (value) => String(value).padStart(2, "0");
    const minutes = Math.floor(whole / 60);
    return `${whole < 3600 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`}:${two(whole % 60)}`;
  }),

  duration: orDash((seconds) => {
    if (seconds < 60) {
      return `${significant(seconds)} s`;
    }
    const minutes = Math.floor(seconds / 60);
    return minutes < 60 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  }),
};

/** Such as "1 instance" or "1,200 instances". */
const counted = (count, noun) => `${format.count(count)} ${noun}${count === 1 ? "" : "s"}`;

const sum = (values) => values.reduce((total, value) => total + (value ?? 0), 0);

/** Names are unique only within a kind. */
const keyOf = (operation) => `${operation.kind}:${operation.name}`;

/** For narrow places: `SendGroupInvite` for `game.GroupService/SendGroupInvite`. A REST route stays whole. */
const shortName = (name) => name.replace(/^[\w.]+[./](?=\w+$)/, "");
