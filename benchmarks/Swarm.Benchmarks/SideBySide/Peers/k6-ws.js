import ws from 'k6/ws';
import encoding from 'k6/encoding';

// FRAME is one encoded Ping call, whose id is the varint in bytes 1 to 4. With IDLE, each user sends it once.
export default function () {
  const frame = encoding.b64decode(__ENV.FRAME);
  const bytes = new Uint8Array(frame);
  let id = 1 << 21;
  ws.connect(__ENV.URL, null, (socket) => {
    const send = () => {
      id++;
      bytes[1] = id | 128;
      bytes[2] = (id >> 7) | 128;
      bytes[3] = (id >> 14) | 128;
      bytes[4] = id >> 21;
      socket.sendBinary(frame);
    };
    socket.on('open', send);
    if (!__ENV.IDLE) socket.on('binaryMessage', send);
  });
}
