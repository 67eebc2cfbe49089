"""What the shop understands and says."""

import re
from collections import Counter

from maxd.sdk import Agent, Request, plain_words
from maxd_agents.conversation import Assistant, Conversation, excuse, listed
from maxd_agents.conversation.assent import yes_or_no
from maxd_agents.payment.money import spoken_money
from maxd_agents.shop import goods
from maxd_agents.speech import Speech

MOST = 99  # of one product
PAYMENT, AMOUNT_DUE, TIME_TO_PAY = "payment", "amount_due", 120

IN_CART, EMPTY, PAY_NOW = "In your cart:", "Your cart is empty.", "Do you want to pay now?"
KEPT, PAID, NOT_PAID = "It stays in your cart.", "Thank you for your order.", "Nothing was paid."
NOT_SOLD = f"I only sell {listed([product.many.split()[-1] for product in goods.GOODS.values()])}."
HOW_MANY = f"I can take a whole number of each, from 1 to {MOST}."

CART = r"\b(?:cart|card|basket|trolley)\b"
REMOVE = r"\b(?:remove|delete|take (?:.* )?(?:out|off))\b"
PAY_IT = r"(?:(?:yes|please) )*(?:pay|check ?out)(?: it| now| please)*"
INTENTS = {
    None: r"\b(?:don't|won't|can't|not|never|cancel)\b",
    "empty": rf"\b(?:empty|clear)\b.*{CART}|\b(?:remove|delete|take) (?:everything|it all).*{CART}",
    "remove": rf"(?=.*{REMOVE}).*{goods.PRODUCT}",
    "read": rf"^(?:\S+ )?(?:what|what's|how|is|are|do|did|have|read|show|list|check|tell me)\b(?! out).*{CART}",
    "pay": rf"\bcheck ?out\b(?: now| please| (?:my|the) {CART})*$|\bplace (?:my|the) order\b"
    rf"|\bpay(?: now| please| for (?:it|that|everything|(?:my|the) (?:order|shopping|groceries|{CART})))*$",
    "add": rf"^(?!wh|how|should|is|are|do)(?:.*\b(?:put|add|buy|order|get|need|want|like|and|more)\b.*{goods.PRODUCT}"
    rf"|.*\b(?:put|add)\b.*\b(?:cart|basket|trolley)\b|(?:please )?(?:buy|order) )",
}
MANIFEST = {
    "synopsis": "Keeps a pretend shopping cart.",
    "languages": ["en"],
    "patterns": [r"^\W*(?:please )?(?:buy|order) ", r"\b(?:cart|basket|trolley)\b"],
    "intents": {
        "add_to_cart": [
            "put two apples in the cart", "add milk to my basket", "buy some eggs", "order three bananas",
            "I need a loaf of bread", "get me a dozen eggs", "we need more milk", "I'd like four oranges",
            "add an apple and a banana", "I want to buy bread",
        ],
        "remove_from_cart": [
            "take the apples out of the cart", "remove the milk", "remove one egg from my basket", "empty the cart",
            "clear my basket", "delete the bread from the cart", "take out two bananas", "empty my shopping cart",
            "remove everything from the cart", "take the oranges off my order",
        ],
        "read_cart": [
            "what's in my cart", "what is in the basket", "read me my shopping cart", "how much is my cart",
            "is there milk in the cart", "show my basket", "list what is in the trolley", "check my cart",
            "how many apples are in the cart", "do I have anything in my basket",
        ],
        "check_out": [
            "check out", "pay for my order", "I want to pay", "place my order", "pay for the shopping",
            "go to checkout", "I'm ready to check out", "pay for my groceries", "let me pay now", "pay for the cart",
        ],
    },
}  # fmt: skip


class ShopAssistant(Assistant):
    manifest = MANIFEST
    phrases = (IN_CART, PAY_NOW, PAID, KEPT, EMPTY, NOT_PAID)

    def __init__(self, agent: Agent, speech: Speech) -> None:
        super().__init__(agent, speech)
        self.cart: Counter[str] = Counter()
        self.bid_by(bid)

    async def understand(self, text: str, conversation: Conversation) -> bool:
        match intent(text):
            case "add":
                await self._add(text, conversation)
            case "remove":
                self.cart -= Counter({name: int(count or MOST) for name, count in goods.named(text).items()})
                await conversation.say(self._contents())
            case "empty":
                self.cart.clear()
                await conversation.say(EMPTY)
            case "read":
                await conversation.say(self._contents())
            case "pay":
                await self._offer_to_pay(conversation)
            case _:
                return False
        return True

    async def _add(self, text: str, conversation: Conversation) -> None:
        wanted = {name: 1 if count is None else count for name, count in goods.named(text).items()}
        if not wanted:
            await conversation.say(NOT_SOLD)
        elif any(count not in range(1, MOST + 1 - self.cart[name]) for name, count in wanted.items()):
            await conversation.say(HOW_MANY)
        else:
            self.cart.update({name: int(count) for name, count in wanted.items()})
            await self._offer_to_pay(conversation)

    async def _offer_to_pay(self, conversation: Conversation) -> None:
        """The user hears the total before any payment, since a number may have been misheard."""
        if not self.cart:
            return await conversation.say(EMPTY)
        reply = await conversation.ask_yes_or_no(f"{self._contents()} {PAY_NOW}")
        if yes_or_no(reply) or re.fullmatch(PAY_IT, plain_words(reply)):
            await self._pay(conversation)
        elif reply and not await self.understand(reply, conversation):
            await conversation.say(KEPT)
        return None

    async def _pay(self, conversation: Conversation) -> None:
        await self.agent.items.put(AMOUNT_DUE, goods.total(self.cart), expires_in=TIME_TO_PAY)
        request = Request(intent="pay", purpose="your order", items=[AMOUNT_DUE])
        outcome = await conversation.dialog.delegate(request, to=PAYMENT)
        if outcome and (outcome.result or outcome.withheld):
            conversation.result, self.cart = {"ordered": self.cart}, Counter()
            await conversation.say(PAID)
        else:
            why = "" if outcome.kind in ("finished", "declined") else excuse(outcome)
            await conversation.say(" ".join(filter(None, [NOT_PAID, why, KEPT])))

    def _contents(self) -> str:
        if not self.cart:
            return EMPTY
        return f"{IN_CART} {goods.spoken(self.cart)}, for {spoken_money(goods.total(self.cart))}."


def intent(text: str) -> str | None:
    words = plain_words(text)
    return next((name for name, pattern in INTENTS.items() if re.search(pattern, words)), None)


def bid(text: str) -> float:
    """For what it does not sell, it can only say so: another shop should come first."""
    found = intent(text)
    return 0 if not found else 0.1 if found == "add" and not goods.named(text) else 1
