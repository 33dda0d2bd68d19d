"""Write tasks.jsonl: 80 synthetic supplier emails with known answers. Every name in them is made up."""

import json
import random
from datetime import date, timedelta
from pathlib import Path

VENDORS = [
    "Alder Packaging", "Brightwater Dairy", "Corvid Logistics", "Dunmore Flour Mills", "Eastgate Refrigeration",
    "Fenwick Labels Ltd", "Granby Cold Storage", "Hollis & Reed", "Ironbridge Pallets", "Juniper Spice Company",
    "Kestrel Couriers", "Lindqvist Glass AB", "Marlow Cleaning Services", "Northfield Orchards", "Osprey Software Inc",
    "Pellam Steel", "Quayside Fisheries", "Rothe Maschinen GmbH", "Saltmarsh Energy", "Thornbury Print Works",
]  # fmt: skip
GOODS = ["last month's deliveries", "the spring order", "maintenance work", "40 pallets", "the annual contract"]
CURRENCIES = {"USD": ("$", "US dollars"), "EUR": ("€", "euros"), "GBP": ("£", "pounds sterling")}
EMAILS = [
    "Subject: Invoice {number}\n\nHello,\n\nPlease find attached invoice {number} for {amount}, due on {due}.\n\n"
    "Kind regards,\n{vendor}",
    "From: {vendor}\nSubject: Your invoice\n\nInvoice no: {number}\nIssued: {issued}\nPayment due: {due}\n"
    "Amount due: {amount}",
    "Hi team, {vendor} here. A quick reminder that invoice {number} is still open. It comes to {amount} and we need "
    "it paid by {due}. Thanks!",
    "Dear Tidewell Foods,\n\nThank you for your order. Invoice {number} covers {goods}.\n\nSubtotal: {net}\n"
    "Tax: {tax}\nTotal: {amount}\n\nPayment is due by {due}.\n\nAccounts Receivable\n{vendor}",
    "---------- Forwarded message ----------\nFrom: {vendor}\nSubject: {number}\n\nOur invoice {number} for {goods} "
    "totals {amount}. Please settle it no later than {due}.",
    "This is an automated message from {vendor}. Invoice {number} has been issued. Balance: {amount}. Due date: "
    "{due}. Do not reply to this email.",
    "Subject: FINAL NOTICE\n\n{vendor} has not received payment of {amount} for invoice {number}. Unless it arrives by "
    "{due}, deliveries will be paused.",
    "Good morning,\n\nhope the move went well! I'm sending over the bill from {vendor} for {goods}, invoice {number}. "
    "The total is {amount}, payable by {due}.\n\nHave a good week",
    "Re: purchase order PO-{order}\n\nThe goods left our warehouse on {issued}. We have raised invoice {number} for "
    "{amount}, which falls due on {due}.\n\n{vendor}\nCustomer Accounts",
    "{vendor} | Billing\n\nInvoice: {number}\nBill to: Tidewell Foods\nFor: {goods}\nPay by: {due}\n"
    "Total to pay: {amount}\n\nQuestions? Just reply to this message.",
]


def make_task(index, pick):
    currency = pick.choice(list(CURRENCIES))
    symbol, name = CURRENCIES[currency]
    money = pick.choice([f"{symbol}{{:,.2f}}", f"{symbol}{{:,.2f}}", f"{currency} {{:.2f}}", f"{{:,.2f}} {name}"])
    net = pick.randint(4_000, 900_000) / 100
    tax = round(net * 0.2, 2)
    total = round(net + tax, 2)
    due = date(2026, 1, 1) + timedelta(days=pick.randrange(365))
    day = pick.choice(["{0:%B} {0.day}, {0.year}", "{0.day} {0:%B %Y}", "{0.day} {0:%b %Y}", "{0:%Y-%m-%d}"])
    number = pick.choice(["INV-{}", "INV-2026-{}", "A{}", "TW/{}", "SI-{}"]).format(pick.randint(1000, 9999))
    vendor = pick.choice(VENDORS)
    email = EMAILS[index % len(EMAILS)].format(
        vendor=vendor,
        number=number,
        amount=money.format(total),
        net=money.format(net),
        tax=money.format(tax),
        due=day.format(due),
        issued=day.format(due - timedelta(days=30)),
        goods=pick.choice(GOODS),
        order=pick.randint(100, 999),
    )
    expected = {"vendor": vendor, "invoice_number": number, "total": total, "currency": currency, "due_date": str(due)}
    return {"id": f"invoice-{index + 1:02}", "input": email, "expected": expected, "synthetic": True}


if __name__ == "__main__":
    pick = random.Random(1)
    lines = [json.dumps(make_task(index, pick), ensure_ascii=False) + "\n" for index in range(80)]
    Path(__file__).with_name("tasks.jsonl").write_text("".join(lines), encoding="utf-8")
