"""Keeps the list of wall tokens, and draws it for RViz."""

from typing import Any

from builtin_interfaces.msg import Time
from visualization_msgs.msg import Marker, MarkerArray

from rescue_core.erebus import topics
from rescue_core.erebus.camera import seeing_cameras
from rescue_core.erebus.messages import sightings_from, tokens_message
from rescue_core.erebus.node import ErebusNode, is_at_start
from rescue_core.erebus.rules import WALL_HEIGHT_M, rules_for
from rescue_core.erebus.tokens import Token
from rescue_core.ros import sign_colours
from rescue_core.ros.lockstep import Tick
from rescue_core.ros.messages import map_header
from rescue_core.ros.topics import TOKEN_MARKERS
from rescue_interfaces.msg import TokenArray
from rescue_mapping.erebus.tokens.token_map import TokenMap

_LABEL_HEIGHT_M = 0.03


class TokenMapNode(ErebusNode):
    NAME = "token_map"

    def __init__(self, **node_options: Any) -> None:
        super().__init__(**node_options)
        self._cameras = seeing_cameras(self.declare_robot())
        self._map: TokenMap | None = None
        self._sent: dict[int, tuple[Token, Any]] = {}
        self._tokens = self.advertise(topics.TOKENS)
        self._markers = self.advertise(TOKEN_MARKERS)
        self.each_tick([topics.SIGHTINGS, topics.BATTERY], self._on_tick)

    def _on_tick(self, tick: Tick) -> None:
        rules = rules_for(tick[topics.BATTERY].present)
        # What was read under another season's rules is dropped. Then, and after a restart, ids
        # that the planner knows must not come again.
        if self._map is None or self._map.rules is not rules:
            is_first = self._map is None and is_at_start(tick)
            self._map = TokenMap(self._cameras, 0 if is_first else tick.stamp_ms, rules)
        self._map.add(sightings_from(tick[topics.SIGHTINGS]))
        if not topics.TOKENS.is_due(tick.stamp_ms):
            return
        tokens = self._map.tokens()
        self._tokens.publish(self._message(tokens, tick.stamp))
        if self._markers.get_subscription_count():
            labels = [_label(token, tick.stamp) for token in tokens]
            clear = Marker(header=map_header(tick.stamp), action=Marker.DELETEALL)
            self._markers.publish(MarkerArray(markers=[clear, *labels]))

    def _message(self, tokens: list[Token], stamp: Time) -> TokenArray:
        """Convert only the tokens that changed, so that the cost does not grow with the world."""
        changed = [token for token in tokens if self._sent.get(token.id, (None,))[0] is not token]
        for token, message in zip(changed, tokens_message(changed, stamp).tokens, strict=True):
            self._sent[token.id] = token, message
        messages = [self._sent[token.id][1] for token in tokens]
        return TokenArray(header=map_header(stamp), tokens=messages)


def _label(token: Token, stamp: Time) -> Marker:
    marker = Marker(header=map_header(stamp), ns="tokens", id=token.id)
    marker.type, marker.scale.z = Marker.TEXT_VIEW_FACING, _LABEL_HEIGHT_M
    position = marker.pose.position
    position.x, position.y, position.z = token.x_m, token.y_m, WALL_HEIGHT_M + _LABEL_HEIGHT_M / 2
    if token.wanted_view:
        marker.text, marker.color = "?", sign_colours.UNSETTLED
    elif token.expected_points > 0:
        marker.text, marker.color = token.code, sign_colours.SCORING
    else:
        marker.text, marker.color = "x", sign_colours.DECOY
    return marker
