import {
  fromJsonSchema,
  kernelFunction,
  type Plugin,
  type Schema,
  ToolError,
} from 'kernel-filters';

interface Order {
  readonly item: string;
  readonly total: number;
  refunded: number;
}

interface Ticket {
  readonly order: string;
  readonly name: string;
  readonly email: string;
}

/** The data that the agent's tools read and change. */
export class Shop {
  readonly orders = new Map<string, Order>([
    ['A-17', { item: 'espresso machine', total: 240, refunded: 0 }],
  ]);
  readonly tickets: Ticket[] = [];

  order(id: string): Order {
    const order = this.orders.get(id);
    if (!order) throw new ToolError('There is no such order.');
    return order;
  }
}

/** Plain JSON Schema, so that the command needs no schema library of its own. */
function objectOf<Args>(properties: Record<keyof Args, object>): Schema<Args> {
  return fromJsonSchema<Args>({ type: 'object', properties, required: Object.keys(properties) });
}

export function ordersPlugin(shop: Shop): Plugin {
  const order = { type: 'string', description: 'The order number' };
  const lookup = kernelFunction({
    name: 'lookup',
    description: 'Look up an order',
    parameters: objectOf<{ order: string }>({ order }),
    execute: (args) => ({ ...shop.order(args.order) }),
  });
  const refund = kernelFunction({
    name: 'refund',
    description: 'Refund an amount in dollars',
    parameters: objectOf<{ order: string; amount: number }>({
      order,
      amount: { type: 'number', exclusiveMinimum: 0 },
    }),
    execute(args) {
      const found = shop.order(args.order);
      if (found.refunded + args.amount > found.total) {
        throw new ToolError('That is more than was paid.');
      }
      found.refunded += args.amount;
      return `Refunded $${args.amount}.`;
    },
  });
  const escalate = kernelFunction({
    name: 'escalate',
    description: 'Hand the case to a person, who will write to the customer',
    parameters: objectOf<Ticket>({
      order,
      name: { type: 'string', description: "The customer's name" },
      email: { type: 'string', description: "The customer's e-mail address" },
    }),
    execute(ticket) {
      shop.tickets.push(ticket);
      return `Ticket ${shop.tickets.length} is open. We will write to ${ticket.email}.`;
    },
  });
  return { name: 'orders', functions: [lookup, refund, escalate] };
}
