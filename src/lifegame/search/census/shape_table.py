"""ShapeTable: the shapes that the census's driver knows, and the objects that each consists of."""

import numpy as np

from lifegame.search.census.explaining import ShapeExplainer
from lifegame.search.census.workspace import SHAPE_SLOTS, Shape, Workspace

_MAX_SHAPES, _KEY_WORDS = SHAPE_SLOTS // 2, 1 << 21


class ShapeTable:
    """Fills in a workspace's shapes, their keys and the hash table that finds them."""

    def __init__(self, work: Workspace, explainer: ShapeExplainer) -> None:
        self._work, self._explainer = work, explainer
        self._shapes = np.zeros(_MAX_SHAPES, Shape.dtype)
        self._keys = np.zeros(_KEY_WORDS, np.int64)
        work.update(shapes=self._shapes, shape_keys=self._keys)
        self.clear()

    def clear(self) -> None:
        """Forget every shape."""
        self._work.update(shape_slots=np.zeros(SHAPE_SLOTS, np.uint32))
        self.codes: list[tuple[str, ...]] = [()]
        """The apgcodes of each shape's objects."""
        self._keys_end = 0

    @property
    def has_room(self) -> bool:
        """Whether the shape whose key the driver has left can be learnt."""
        has_room_for_key = self._keys_end + self._work.key_length <= len(self._keys)
        return len(self.codes) < len(self._shapes) and has_room_for_key

    def learn(self) -> None:
        """Add the shape whose key the driver has left."""
        work, number = self._work, len(self.codes)
        key = np.asarray(work.key)[: work.key_length]
        explanation = self._explainer.explanation_of(key)
        fields = explanation.fields | {"key_start": self._keys_end, "key_length": len(key)}
        self._shapes[number] = tuple(fields.get(name, 0) for name in Shape.fields)
        self._keys[self._keys_end :][: len(key)] = key
        work.shape_slots[work.free_slot] = number
        self._keys_end += len(key)
        self.codes.append(explanation.codes)
