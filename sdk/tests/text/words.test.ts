import { expect, test } from "vitest";
import { matchesPhrase, nameWords } from "../../src/core/text/words.ts";

test.each([
  ["delete_customer", "delete customer"],
  ["Delete  Customer", "delete customer"],
  ["DELETE-CUSTOMER", "delete customer"],
  ["stripe.issueRefunds", "stripe issue refunds"],
  ["getHTTPStatus", "get http status"],
  ["listURLs", "list urls"],
  ["listS3Buckets", "list s3 buckets"],
  ["ｄｅｌ\u200bｅｔｅ", "delete"],
  ["cre\u0301erFacture", "créer facture"],
  ["удалитьКлиента", "удалить клиента"],
  ["退款_订单", "退款 订单"],
  ["धनवापसी करें", "धनवापसी करें"],
  ["__*", ""],
])("the words of %j", (name, words) => {
  expect(nameWords(name).join(" ")).toBe(words);
});

test.each([
  ["The customers asked us for exceptions", "customer asks for an exception", true],
  ["the customer asks for a refund", "customer asks for an exception", false],
  ["safe reply: refund requested", "requests a refund", true],
  ["she paid twice", "payment twice", true],
  ["an unauthorised charge", "unauthorized charges", true],
  ["a PayPal dispute", "paypal disputes", true],
  ["the customer isn't satisfied", "customer not satisfied", true],
  ["the customer is satisfied", "customer not satisfied", false],
  ["an illegal move", "legal", false],
  ["客户要求一个例外", "要求例外", true],
  ["환불을 원합니다", "환불", true],
  ["refund order 1", "if it is", false],
  ["ask if it is so", "if it is", true],
  ["anything", "", false],
  ["anything!", "!", false],
])("%j has the phrase %j: %s", (goal, phrase, expected) => {
  expect(matchesPhrase(goal, phrase)).toBe(expected);
});
