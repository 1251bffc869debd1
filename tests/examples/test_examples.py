"""The programs of examples/, on whichever device they choose."""

import os
import struct
import unittest
import zlib
from pathlib import Path

import numpy as np
from support import BUILD, Case, needs, write

EXAMPLES = BUILD / "examples"


def needs_example(name):
    return unittest.skipUnless((EXAMPLES / name).exists(), f"{name} was not built")


def encode_png(pixels):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", pixels.shape[1], pixels.shape[0], 8, 2, 0, 0, 0)
    rows = b"".join(b"\0" + row.tobytes() for row in pixels)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def decode_png(path):
    data, at, packed = Path(path).read_bytes(), 8, b""
    cols, rows, _, colour = struct.unpack(">IIBB", data[16:26])
    while at < len(data):
        size, kind = struct.unpack(">I4s", data[at : at + 8])
        packed += data[at + 8 : at + 8 + size] * (kind == b"IDAT")
        at += size + 12
    step, raw = 3 if colour == 2 else 1, zlib.decompress(packed)
    lines = [[0] * (step * (cols + 1))]
    for start in range(0, len(raw), step * cols + 1):
        line = [0] * step
        for k, byte in enumerate(raw[start + 1 : start + 1 + step * cols]):
            left, up, corner = line[k], lines[-1][k + step], lines[-1][k]
            paeth = min((left, up, corner), key=lambda x, guess=left + up - corner: abs(guess - x))
            line.append((byte + (0, left, up, (left + up) // 2, paeth)[raw[start]]) % 256)
        lines.append(line)
    return np.array(lines).reshape(rows + 1, cols + 1, step)[1:, 1:]


@needs_example("vector_add")
class Tutorials(Case):
    def output_of(self, name):
        device, *lines = self.run_program(EXAMPLES / name).stdout.splitlines()
        self.assertRegex(device, r"^device: \w")
        return [" ".join(line.split()) for line in lines]

    def test_vector_add(self):
        self.assertEqual(
            self.output_of("vector_add"), [f"{j} + {j * j} = {j + j * j}" for j in range(10)]
        )

    def test_pitched_scale(self):
        expected = [f"row {i}: 0 {i / 2:g} {i} ... {i * 63 / 2:g}" for i in (0, 21, 42, 63)]
        self.assertEqual(self.output_of("pitched_scale"), expected)

    def test_jagged_rows(self):
        values = [line.partition(": ")[2] for line in self.output_of("jagged_rows") if ": " in line]
        expected = [
            "0.007 1.007 ... 7.007 8.007 ... 99.007",
            "82 82 ... 82 82 ... 82",
            "83 83 ... 83 83 ... 83",
        ]
        self.assertEqual(
            values, [*expected, "-1 -1 ... -1 8.007 ... 99.007", "-1 -1 ... -1 82 ... 82"]
        )


@needs_example("find_edges")
class Pictures(Case):
    def test_a_step_becomes_a_line(self):
        photo = np.zeros((9, 20, 3), np.uint8)
        photo[:, 10:] = 60
        self.run_program(EXAMPLES / "find_edges", write("in.png", encode_png(photo)), "out.png")
        # Blurred, the step is 0 20 40 60. Sobel gives four times the rise over two pixels.
        self.assertEqual(
            decode_png("out.png")[..., 0].tolist(), [[0] * 8 + [80, 160, 160, 80] + [0] * 8] * 9
        )
        self.assertIn(
            "absent.png",
            self.run_program(EXAMPLES / "find_edges", "absent.png", "x.png", status=1).stderr,
        )

    def test_heat_spreads_and_is_conserved(self):
        self.assertIn(
            "holds 100.00% of its heat", self.run_program(EXAMPLES / "heat_picture").stdout
        )
        brightness = decode_png("heat.png").sum(axis=2)
        on_ring, beside_ring, corner = brightness[96, 170], brightness[60, 170], brightness[0, 511]
        self.assertTrue(
            765 > on_ring > 500 > beside_ring > corner == 0, (on_ring, beside_ring, corner)
        )

    def test_a_plate_sheds_vortices_of_both_senses(self):
        self.run_program(EXAMPLES / "flow_picture")
        red, _, blue = np.moveaxis(decode_png("flow.png"), 2, 0)
        turn = red - blue
        self.assertLess(abs(turn[:, 5:30]).max(), 40)  # the wind comes in evenly
        wake = turn[40:80, 120:300]
        self.assertTrue(wake.max() > 100 and wake.min() < -100, (wake.max(), wake.min()))

    def test_muon_pairs_peak_at_the_mass_of_the_z(self):
        self.assertIn("peak is at 91.25 GeV", self.run_program(EXAMPLES / "dimuon_peak").stdout)
        heights = (decode_png("dimuon.png")[..., 0] < 255).sum(axis=0)[::5]  # of the 120 bars
        self.assertEqual((heights.argmax(), heights.max()), (62, 285))
        # The resonance falls to half its height 1.25 GeV from its middle.
        self.assertTrue(4 <= (heights > 285 / 2).sum() <= 6, heights)


@needs_example("opencv_roi")
class OpenCv(Case):
    def test_results_are_the_same(self):
        self.assertEqual(
            self.run_program(EXAMPLES / "opencv_roi").stdout.count("the same as OpenCV"), 3
        )


@needs("mpirun")
@needs_example("heat_mpi")
class Mpi(Case):
    def test_any_number_of_ranks_gives_the_bits_of_numpy(self):
        u = (np.outer(range(101), range(77)) % 97).astype(np.float32)
        for _ in range(60):
            p = np.pad(u, 1, mode="edge")
            u = u + np.float32(0.2) * (
                p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * u
            )
        expected = 0xCBF29CE484222325
        for byte in u.tobytes():
            expected = (expected ^ byte) * 0x100000001B3 % 2**64
        settings = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
        for ranks in (1, 2, 3):
            command = ["mpirun", "--oversubscribe", "-n", ranks, EXAMPLES / "heat_mpi"]
            self.assertIn(
                f"hottest: {u.max():.9g}\nhash: {expected:016x}",
                self.run_program(*command, env=os.environ | settings).stdout,
            )
