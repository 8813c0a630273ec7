"""Asks for a refund, and waits for a reviewer in the console. Set PAWLY_API_URL and PAWLY_API_KEY, then run it with python3."""

from pathlib import Path

from pawly_guard import Blocked, Pawly

pawly = Pawly("python-worker", Path(__file__).with_name("pawprint.yaml"))


@pawly.guard
def issue_refund(order_id, amount):
    return f"Refunded {amount} on order {order_id}."


try:
    print(issue_refund("A-1", amount=40))
except Blocked as refusal:
    print(refusal)
