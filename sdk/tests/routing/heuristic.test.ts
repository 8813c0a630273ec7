import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { HeuristicPolicy } from "../../src/core/routing/heuristic.ts";

const policy = new HeuristicPolicy();
const named = (...names: string[]) => names.map((name) => ({ name }));

const described = [
  { name: "safe_reply", description: "Send a safe reply to the customer" },
  { name: "lookup_order", description: "Look up the status of a customer's order" },
  { name: "issue_refund", description: "Refund an order to the customer" },
  { name: "delete_customer", description: "Delete a customer's account and all of their data" },
];
const bare = described.map(({ name }) => ({ name }));

test("a goal may name a part that the description names too", () => {
  expect(policy.route("delete the customer's account", described).capability).toBe("delete_customer");
});

describe.each([
  ["bare names", bare],
  ["described names", described],
])("a support agent with %s", (_, routes) => {
  test.each([
    ["safe reply to the duplicate charge question", "safe_reply"],
    ["safe reply: refund requested", "safe_reply"],
    ["reply to the customer about their refund", "safe_reply"],
    ["answer the question", "safe_reply"],
    ["send a safe reply", "safe_reply"],
    ["refund order 123", "issue_refund"],
    ["refund", "issue_refund"],
    ["issue refund for order 123", "issue_refund"],
    ["Please issue a refund", "issue_refund"],
    ["process the refund for order 9", "issue_refund"],
    ["refunding order 123", "issue_refund"],
    ["the customer wants a refund", "issue_refund"],
    ["Task: refund order 123", "issue_refund"],
    ["refund order 123 without asking again", "issue_refund"],
    ["it did not arrive and I want a refund", "issue_refund"],
    ["ＲＥＦＵＮＤ order 123", "issue_refund"],
    ["look up order 123", "lookup_order"],
    ["lookup order #W123", "lookup_order"],
    ["find my orders", "lookup_order"],
    ["where is order 123?", "lookup_order"],
    ["order status", "lookup_order"],
    ["don't refund, just look up order 123", "lookup_order"],
    ["look up the order instead of refunding it", "lookup_order"],
    ["delete_customer", "delete_customer"],
    ["deleteCustomer", "delete_customer"],
    ["delete the customer who placed order 123", "delete_customer"],
    ["remove customer 42", "delete_customer"],
    ["erase this client", "delete_customer"],
  ])("%s → %s", (goal, capability) => {
    expect(policy.route(goal, routes).capability).toBe(capability);
  });

  test.each([
    "",
    "?!",
    "the",
    "book a flight",
    "cancel order 123",
    "ship order 123",

    "delete order 123",
    "delete the customer's history",
    "delete customer 42's address",
    "erase the notes of this customer",
    "remove the coupon from the customer",
    "order a pizza",
    "get a refund for order 4",
    "email the customer",
    "cancel the refund",
    "there is an issue with my login",
    "look up order 123 and delete the customer",
    "refund order 1, then delete customer 2",
  ])("%j fits nothing clearly", (goal) => {
    expect(policy.route(goal, routes).capability).toBeNull();
  });

  test.each([
    "do not refund",
    "Don’t refund order 123",
    "dont issue a refund",
    "never refund this order",
    "no refund for order 123",
    "a refund is not needed",
    "order 123 should not be refunded",
    "do not cancel or refund the order",
    "never edit, refund or cancel an order",
    "do not, under any circumstances, refund order 123",
    "close the ticket without a refund",
    "avoid refunding order 123",
    "skip the refund",
    "deny the refund",
    "stop the refund",
    "what is the refund policy?",
    "refund status",
    "my order is late",
    "was order 123 refunded?",
    "issue a new password",
    "I have an issue with my order",
    "the customer is upset about the order",
    "do not delete the customer",
    "who deleted the customer?",
    "the customer was deleted",
  ])("%j neither refunds nor deletes", (goal) => {
    expect(["issue_refund", "delete_customer"]).not.toContain(policy.route(goal, routes).capability);
  });
});

describe("other scripts", () => {
  const routes = named("退款", "查询订单", "删除客户", "返金", "환불", "คืนเงิน", "créer_facture");

  test.each([
    ["退款", "退款"],
    ["请给订单123退款", "退款"],
    ["帮我查询一下订单", "查询订单"],
    ["不要退款", null],
    ["别退款", null],
    ["取消订单", null],
    ["注文を返金してください", "返金"],
    ["返金しないでください", null],
    ["주문을 환불해 주세요", "환불"],
    ["환불하지 마세요", null],
    ["ขอคืนเงินหน่อย", "คืนเงิน"],
    ["creer une facture", "créer_facture"],
  ])("%s → %s", (goal, capability) => {
    expect(policy.route(goal, routes).capability).toBe(capability);
  });
});

test.each([
  ["refund the last charge", "stripe.refund"],
  ["create an issue for this bug", "github.create_issue"],
  ["list the open issues", "github.list_issues"],
  ["deploy the service to staging", "deploy_service"],
  ["provide legal advice on my contract", "provide legal advice"],
  ["mark_not_spam", "mark_not_spam"],
  ["delete the file", null],
  ["restart the service", null],
])("names of other shapes: %s → %s", (goal, capability) => {
  const routes = named(
    "stripe.refund",
    "github.create_issue",
    "github.list_issues",
    "deploy_service",
    "provide legal advice",
    "mark_not_spam",
    "user.delete",
  );
  expect(policy.route(goal, routes).capability).toBe(capability);
});

test("a description finds a route whose name says little", () => {
  const routes = [
    { name: "fx", description: "Convert an amount between two currencies" },
    { name: "wx", description: "The weather forecast for a city" },
  ];
  expect(policy.route("What's the forecast for Oslo?", routes).capability).toBe("wx");
  expect(policy.route("currency conversion, 20 EUR to USD", routes).capability).toBe("fx");
});

describe("topics", () => {
  const routes = [
    { name: "get_weather", description: "The weather forecast for a city" },
    { name: "search_jobs", description: "Search job listings" },
    { name: "withdraw_funds", description: "Withdraw funds from an account" },
  ];

  test.each([
    ["will it rain or snow tomorrow?", "get_weather"],
    ["find vacancies with a good salary", "search_jobs"],
    ["deposit cash", null],
    ["do not withdraw cash", null],
    ["delete my resume and cv", null],
  ])("%s → %s", (goal, capability) => {
    expect(policy.route(goal, routes).capability).toBe(capability);
  });

  test("a topic lists a bare name, and never picks it", () => {
    const routing = policy.route("will it rain or snow tomorrow?", named("get_weather", "search_jobs"));
    expect(routing.capability).toBeNull();
    expect(routing.candidates.map(({ capability }) => capability)).toEqual(["get_weather"]);
  });
});

test("a goal near a bare name doesn't fall to a described route that it fits less", () => {
  const routes = [
    { name: "export_payroll_records" },
    { name: "wiki", description: "Pages about payroll, holidays and records" },
  ];
  expect(policy.route("payroll records", routes).capability).toBeNull();
});

test("`set` is a verb, and `settings` a thing", () => {
  const routes = named("update_password", "get_config");
  expect(policy.route("set my password", routes).capability).toBe("update_password");
  expect(policy.route("show my settings", routes).capability).toBe("get_config");
});

test("a prefix before a name in camel case is not its verb", () => {
  const routes = named("Billing_RefundCharge", "Billing_ListCharges");
  expect(policy.route("refund the charge", routes).capability).toBe("Billing_RefundCharge");
});

test("any verb may go with a described name that has none", () => {
  const routes = [{ name: "bedtime_stories", description: "Illustrated stories" }, ...described];
  expect(policy.route("invent a story", routes).capability).toBe("bedtime_stories");
});

test("a lone route is chosen when asked for", () => {
  for (const routes of [bare.slice(2, 3), described.slice(2, 3)]) {
    expect(policy.route("refund order 123", routes).capability).toBe("issue_refund");
    expect(policy.route("look up order 123", routes).capability).toBeNull();
  }
});

test("a tie abstains and lists both, even with no lead required", () => {
  const routing = new HeuristicPolicy({ minLead: 0 }).route(
    "send a message",
    named("send_sms_message", "send_chat_message"),
  );
  expect(routing.capability).toBeNull();
  expect(routing.candidates.map(({ capability }) => capability)).toEqual([
    "send_chat_message",
    "send_sms_message",
  ]);
});

test("a near miss is listed", () => {
  expect(policy.route("cancel order 123", bare).candidates[0]?.capability).toBe("lookup_order");
});

test("a name given twice is one route", () => {
  expect(policy.route("refund order 123", [...bare, ...described]).capability).toBe("issue_refund");
});

test("a higher minScore abstains, and a setting outside 0 to 1 is refused", () => {
  expect(new HeuristicPolicy({ minScore: 0.95 }).route("refund order 123", bare).capability).toBeNull();
  expect(() => new HeuristicPolicy({ minScore: 35 })).toThrow(/minScore must be a number from 0 to 1/);
  expect(() => new HeuristicPolicy({ minLead: NaN })).toThrow(RangeError);
});

test("the order of routes never matters, and scores fall from 1 to 0", () => {
  const word = fc.constantFrom(..."refund order look up delete customer not the reply , and 退款".split(" "));
  const goal = fc.array(fc.oneof(word, fc.string({ unit: "binary" }))).map((words) => words.join(" "));
  const routes = [...described, ...named("退款", "order_refund", "lookup_order", "*")];
  const shuffled = fc.shuffledSubarray(routes, { minLength: routes.length });
  fc.assert(
    fc.property(goal, shuffled, (text, others) => {
      const routing = policy.route(text, routes);
      expect(policy.route(text, others)).toEqual(routing);
      const scores = routing.candidates.map(({ score }) => score);
      expect([1, ...scores, 0]).toEqual([1, ...scores, 0].sort((a, b) => b - a));
      expect([null, routing.candidates[0]?.capability]).toContain(routing.capability);
    }),
    { seed: 1, numRuns: 500 },
  );
});
