// Calls the WebAssembly module. `../exports.rs` is the other side of these calls.

// Decodes the gzipped Base64 text of the element that has this id, and resolves to its bytes.
async function readEmbeddedBytes(id) {
  const binary = atob(byId(id).textContent);
  const compressed = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  const stream = new Blob([compressed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

class GameModule {
  // Takes the `exports` of a WebAssembly instance, and runs its `main`, which registers the program's kinds.
  constructor(exports) {
    this.exports = exports;
    this.memory = exports.memory;
    exports.main(0, 0);
  }

  // Starts the game in `pack`, with the `stored` texts from the browser's storage. Throws if the game can't be read.
  open(pack, stored) {
    this.writeInbox(pack, stored);
    const problem = this.readJson(this.exports.boxhop_open(pack.length));
    if (problem) throw new Error(problem);
  }

  // Runs one frame, and returns the module's reply.
  frame(call) {
    this.writeInbox([], call);
    return this.readJson(this.exports.boxhop_frame());
  }

  // Returns the current or the last run, as the text of a replay.
  recording() {
    return this.readJson(this.exports.boxhop_recording());
  }

  // Writes some bytes into the module's inbox, followed by `value` as JSON.
  writeInbox(bytes, value) {
    const json = new TextEncoder().encode(JSON.stringify(value));
    // An address arrives as a signed number, and `>>> 0` makes it unsigned.
    const address = this.exports.boxhop_inbox(bytes.length + json.length) >>> 0;
    const memory = new Uint8Array(this.memory.buffer);
    memory.set(bytes, address);
    memory.set(json, address + bytes.length);
  }

  // Parses the zero-terminated JSON at an address in the module's memory.
  readJson(address) {
    const bytes = new Uint8Array(this.memory.buffer, address >>> 0);
    return JSON.parse(new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))));
  }
}

