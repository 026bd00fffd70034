"""Where the object is over time, and cutting it out of frames."""

import dataclasses

import numpy as np

from dtpn_tf.video.resizing import Crop

# A little of the surroundings keeps limbs and wings inside between two looks.
MARGIN = 0.15
STEADYING_SECONDS = 1.0


@dataclasses.dataclass(frozen=True)
class Track:
    """Boxes at sorted times, each x, y, width and height in pixels. NaN stands for none found.

    Where there is none, `otherwise` is kept of the frame, or else all of it.
    """

    times: np.ndarray
    boxes: np.ndarray
    otherwise: Crop | None = None

    @classmethod
    def whole_frame(cls, crop: Crop | None = None) -> "Track":
        return cls(np.zeros(1), np.full((1, 4), np.nan), crop)

    def steadied(self) -> "Track":
        """Drops single jumps, evens out jitter, and bridges the looks that found nothing."""
        found = ~np.isnan(self.boxes[:, 0])
        if not found.any():
            return self
        times, boxes = self.times[found], self.boxes[found]
        if len(boxes) > 2:
            boxes = boxes.copy()
            boxes[1:-1] = np.median([boxes[:-2], boxes[1:-1], boxes[2:]], axis=0)
        filled = np.stack([np.interp(self.times, times, side) for side in boxes.T], axis=1)
        weights = np.exp(-0.5 * ((self.times[:, None] - self.times) / STEADYING_SECONDS) ** 2)
        return Track(self.times, weights @ filled / weights.sum(axis=1, keepdims=True))

    def crop_at(self, time: float, frame_width: int, frame_height: int) -> Crop:
        """A square around the box, as far as the frame has room for one."""
        if np.isnan(self.boxes[0, 0]):
            return self.otherwise or Crop(0, 0, frame_width, frame_height)
        x, y, width, height = (np.interp(time, self.times, side) for side in self.boxes.T)
        side = max(round((1 + MARGIN) * max(width, height)), 8)
        wide, high = min(side, frame_width), min(side, frame_height)
        left = np.clip(round(x + (width - wide) / 2), 0, frame_width - wide)
        top = np.clip(round(y + (height - high) / 2), 0, frame_height - high)
        return Crop(int(left), int(top), wide, high)
