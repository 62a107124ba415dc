// A Chat Completions server as an in-memory `fetch`, the same for every contender.
const usage = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 15 };
const envelope = (object) => ({ id: 'chatcmpl-1', object, created: 1, model: 'gpt-4o-mini' });
const ANSWERED = '"tool_call_id":"call_';

function completion(round, rounds) {
  const calls = [0, 1, 2].map((n) => ({
    id: `call_${round}_${n}`,
    type: 'function',
    function: { name: 'lookup', arguments: JSON.stringify({ city: 'Paris', n }) },
  }));
  const choice =
    round < rounds
      ? {
          message: { role: 'assistant', content: null, tool_calls: calls },
          finish_reason: 'tool_calls',
        }
      : { message: { role: 'assistant', content: 'done' }, finish_reason: 'stop' };
  // Some peers merge messages that share an id.
  const head = { ...envelope('chat.completion'), id: `chatcmpl-${round}` };
  return JSON.stringify({ ...head, choices: [{ index: 0, ...choice }], usage });
}

/** Three calls in each round, then "done". The round is read off the request, so runs can share it. */
export function agentReplies(rounds) {
  const bodies = Array.from({ length: rounds + 1 }, (_, round) => completion(round, rounds));
  return (body) => {
    const at = body.lastIndexOf(ANSWERED) + ANSWERED.length;
    const round = at < ANSWERED.length ? 0 : Number.parseInt(body.slice(at, at + 6), 10) + 1;
    return { round, body: bodies[round] };
  };
}

export function agentFetch(rounds, beforeReply) {
  const replyTo = agentReplies(rounds);
  return async (_url, request) => {
    const { round, body } = replyTo(request.body);
    if (beforeReply) await beforeReply(round);
    return new Response(body, { headers: { 'content-type': 'application/json' } });
  };
}

export const CHUNK = 'tok ';

function event(delta, finish_reason = null) {
  const chunk = {
    ...envelope('chat.completion.chunk'),
    choices: [{ index: 0, delta, finish_reason }],
  };
  return `data: ${JSON.stringify(chunk)}\n\n`;
}

/** Streams text, one event for each read of the body. */
export function streamFetch(chunks) {
  const events = [
    event({ role: 'assistant', content: CHUNK }),
    ...Array.from({ length: chunks - 1 }, () => event({ content: CHUNK })),
    event({}, 'stop'),
    'data: [DONE]\n\n',
  ].map((text) => new TextEncoder().encode(text));
  return async () => {
    let next = 0;
    const pull = (out) => (next < events.length ? out.enqueue(events[next++]) : out.close());
    const headers = { 'content-type': 'text/event-stream' };
    return new Response(new ReadableStream({ pull }), { headers });
  };
}
