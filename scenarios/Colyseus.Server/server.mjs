// An ordinary Colyseus server, which knows nothing of Swarm: rooms with a chat and one chest each. It counts for itself.
// Usage: node server.mjs [--port 2567] [--double-loot-bug]
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

const { values: options } = parseArgs({
  options: { port: { type: "string", default: "2567" }, "double-loot-bug": { type: "boolean", default: false } },
});
const counts = { joins: 0, says: 0, heard: 0, grabs: 0 };

class LootRoom extends Room {
  isLooted = false;

  onCreate() {
    this.onMessage("say", (_, text) => {
      counts.says++;
      counts.heard += this.clients.length;
      this.broadcast("said", text);
    });
    this.onMessage("grab", async (client) => {
      counts.grabs++;
      const wasFull = !this.isLooted;

      // Stands for a write to a database. With the bug on, what was read before it is trusted after it.
      await sleep(20);
      const wins = options["double-loot-bug"] ? wasFull : !this.isLooted;
      this.isLooted = true;
      client.send("loot", { gold: wins ? 100 : 0 });
    });
    this.onMessage("*", () => {});
  }

  onJoin(client) {
    counts.joins++;
    client.send("welcome", { players: this.clients.length });
  }
}

const http = createServer((_, response) => response.end(JSON.stringify(counts)));
const server = new Server({ transport: new WebSocketTransport({ server: http }), greet: false });
server.define("loot", LootRoom).filterBy(["match"]);
await server.listen(Number(options.port), "127.0.0.1");
console.log(`http://127.0.0.1:${http.address().port}`);
