// The scripted model over real HTTP on loopback, in a process of its own.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { agentReplies } from './wire.mjs';

const replyTo = agentReplies(5);
const server = createServer((request, response) => {
  void text(request).then((sent) => {
    response.writeHead(200, { 'content-type': 'application/json' }).end(replyTo(sent).body);
  });
});
server.listen(0, '127.0.0.1', () => process.send(`http://127.0.0.1:${server.address().port}/v1`));
process.on('disconnect', () => process.exit());
