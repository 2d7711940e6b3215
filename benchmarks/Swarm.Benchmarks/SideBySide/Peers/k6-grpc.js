import grpc from 'k6/net/grpc';
import encoding from 'k6/encoding';

const client = new grpc.Client();
client.load(['.'], 'ping.proto');
const message = { payload: encoding.b64encode(new ArrayBuffer(64)) };

export default function () {
  if (__ITER === 0) client.connect(__ENV.URL.replace('grpc://', '').replace('/', ''), { plaintext: true });
  client.invoke('game.PingService/Ping', message);
}
