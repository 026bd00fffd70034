"""Dense optical flow, and flow as a picture for an image network."""

import cv2
import numpy as np

# A movement of this share of the frame fills half of the picture's range.
HALF_RANGE = 0.02


def optical_flow(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """From two square RGB frames to (size, size, 2) float16: x and y, in shares of the frame."""
    method = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    # The preset stops at a quarter of the size, which suits larger frames than these.
    method.setFinestScale(1)
    first, second = (cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in (before, after))
    flow = method.calc(first, second, None)  # type: ignore[call-overload]
    return (flow / len(first)).astype(np.float16)


def flow_picture(flow: np.ndarray, subtract_mean: bool = True) -> np.ndarray:
    """Returns (size, size, 3) uint8: x, y and magnitude. The mean is mostly the camera's motion."""
    flow = flow.astype(np.float32)
    if subtract_mean:
        flow -= cv2.mean(flow)[:2]
    magnitude = np.hypot(flow[..., :1], flow[..., 1:])
    squeezed = np.concatenate([flow, 2 * magnitude], axis=-1) / (magnitude + HALF_RANGE)
    return (127.5 * (squeezed + np.array([1, 1, 0], "float32"))).round().astype(np.uint8)
