"""A safetensors file, mapped and not read: most of it is vocabulary, of which a text needs a few rows."""

import json
import mmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


class WeightsFile:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def tensors(self) -> dict[str, NDArray[np.float32]]:
        file = np.frombuffer(self._map, np.uint8)
        start = 8 + int.from_bytes(file[:8].tobytes(), "little")
        found = {}
        for name, tensor in json.loads(file[8:start].tobytes()).items():
            if tensor.get("dtype") == "F32":
                data = file[start:][slice(*tensor["data_offsets"])].view(np.float32).reshape(tensor["shape"])
                # BLAS needs aligned numbers, which the format does not promise.
                found[name] = data if name.startswith("embeddings.") else np.require(data, requirements="A")
        return found

    def release(self) -> None:
        """Leave what has been read to the system's file cache. The tensors stay valid, in every thread."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self._map.madvise(mmap.MADV_DONTNEED)
