"""The handshake: finds out when all processes can hear one another, so that no message is lost.

1. The process that sends the first tick publishes the names of the nodes that it needs, on `CALL`.
2. Each process subscribes to `CALL` after all its other topics. DDS announces subscriptions in
   order, so a process that sees this one has seen the others too, and will send to them.
3. A process that sees every named node subscribed to `CALL` publishes its own name on `ANSWER`.
4. When every node has answered, the first tick can go out. A second answer means a restart.
"""

from collections import Counter
from collections.abc import Callable, Collection

from std_msgs.msg import String

from rescue_core.ros.node import RescueNode
from rescue_core.ros.topics import Topic

CALL = Topic("roll_call", String, latched=True)  # node names, separated by spaces
ANSWER = Topic("roll_call/answer", String)


def _listen(node: RescueNode, topic: Topic, on_message: Callable[[String], None]) -> None:
    """Each of these is said only once, so even a node that runs free hears them reliably."""
    node.create_subscription(topic.message_type, topic.name, on_message, topic.qos)


class HandshakeResponder:
    """Answers once in the life of a process, when it can reach everyone who is called."""

    def __init__(self, node: RescueNode) -> None:
        self._node = node
        self._called: set[str] = set()
        self._has_answered = False
        self._answer = node.advertise(ANSWER)
        self._topic_name = node.resolve_topic_name(CALL.name)
        _listen(node, CALL, lambda call: self._called.update(call.data.split()))

    def in_reach(self) -> set[str]:
        listeners = self._node.get_subscriptions_info_by_topic(self._topic_name)
        return {listener.node_name for listener in listeners}

    def answer_if_ready(self) -> None:
        if self._called and not self._has_answered and self._called <= self.in_reach():
            self._has_answered = True
            self._answer.publish(String(data=self._node.get_name()))


class Handshake:
    """The side of whoever sends the first tick."""

    def __init__(self, node: RescueNode, names: Collection[str]) -> None:
        self._called = {node.get_name(), *names}
        self._answers: Counter[str] = Counter()
        _listen(node, ANSWER, lambda answer: self._answers.update([answer.data]))
        self._responder = HandshakeResponder(node)
        node.advertise(CALL).publish(String(data=" ".join(sorted(self._called))))

    def absent(self) -> set[str]:
        """Return who is missing, or else who has yet to answer."""
        self._responder.answer_if_ready()
        return self._called - self._responder.in_reach() or self._called - set(self._answers)

    def restarted(self) -> set[str]:
        return {name for name, count in self._answers.items() if count > 1}
