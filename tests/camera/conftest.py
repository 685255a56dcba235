import pytest

# Tests run side by side, so OpenCV's own threads would only get in the way.
pytest.importorskip("cv2").setNumThreads(1)
