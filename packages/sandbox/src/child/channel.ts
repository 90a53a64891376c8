import type { ChildProcess } from "node:child_process";
import { Server, type Socket } from "node:net";

/** The functions that one process offers to the other. Each takes plain data, and perhaps a socket. */
export type Methods = Record<string, (argument: never, socket: Socket) => unknown>;

/** Calls a function of the other process. A socket that is sent, or a server that is returned, changes hands. */
export type Call<Theirs extends Methods> = <Name extends keyof Theirs & string>(
  method: Name,
  argument: Parameters<Theirs[Name]>[0],
  socket?: Socket,
) => Promise<Awaited<ReturnType<Theirs[Name]>>>;

type Request = { id: number; method: string; argument: never };
type Reply = { id: number; result?: unknown; error?: string };

/** Lets two processes call each other's functions over Node's IPC channel. */
export function openChannel<Theirs extends Methods>(
  peer: Pick<ChildProcess, "send" | "on">,
  ours: Methods,
): Call<Theirs> {
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  let lastId = 0;

  async function answer({ id, method, argument }: Request, socket: Socket): Promise<void> {
    // A reply can only fail to arrive when the other process has gone.
    const reply = (message: Reply, server?: Server) => peer.send(message, server, () => server?.close());
    try {
      const result = await ours[method]?.(argument, socket);
      if (result instanceof Server) reply({ id }, result);
      else reply({ id, result });
    } catch (error) {
      reply({ id, error: error instanceof Error ? error.message : String(error) });
    }
  }

  peer.on("message", (message: Request | Reply, handle) => {
    if ("method" in message) return void answer(message, handle as Socket);
    const caller = waiting.get(message.id);
    if (message.error === undefined) caller?.resolve(handle ?? message.result);
    else caller?.reject(new Error(message.error));
  });

  return (method, argument, socket) => {
    const id = ++lastId;
    const caller = Promise.withResolvers<unknown>();
    waiting.set(id, caller);
    // The owner learns why a message could not be sent from the child's exit.
    peer.send({ id, method, argument }, socket, (error) => error && socket?.destroy());
    return caller.promise.finally(() => waiting.delete(id)) as never;
  };
}

/** The channel of a child program. The kernel closes it however the owner ends, and the program ends with it. */
export function channelToOwner<Theirs extends Methods>(ours: Methods): Call<Theirs> {
  process.on("disconnect", () => process.exit());
  return openChannel<Theirs>(process as unknown as ChildProcess, ours);
}
