// Follows a run that goes on. The agent holds each request until it has newer figures, so no timer is needed, which a browser would slow
// down in a tab that is hidden, and every open page hears of the verdict.

const longestSilenceMs = 6000;
let isRunSilent = false;

async function follow() {
  const page = Math.random().toString(36).slice(2);
  for (let version = 0; view.state === "live";) {
    try {
      // Only the wait for an answer is timed: large figures may take longer than that to come over a slow link.
      const silence = new AbortController();
      const timer = setTimeout(() => silence.abort(), longestSilenceMs);
      const response = await fetch(`data.json?page=${page}&after=${version}`, { signal: silence.signal });
      clearTimeout(timer);
      view = await response.json();
      version = response.headers.get("X-Version");
      isRunSilent = false;
    } catch {
      isRunSilent = true;
    }
    show();
    if (isRunSilent) {
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
  }
}
