"""Prints headers for npy_test.c, one a line in hexadecimal, each with what numpy.load makes of it."""
import io
import itertools
import string
import struct
import warnings

import numpy as np

SUPPORTED = "b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split()
ORDERS = ["", "<", ">", "=", "|"]


def spellings():
    names = [name for name in np.sctypeDict if isinstance(name, str)]
    letters = [chr(code) for code in range(128) if chr(code) not in "nN"]  # those two are NumPy 2's
    sizes = "0 1 2 3 4 8 16 04 +8 -8 8.".split() + [" 4", "4 "]
    sized = [letter + size for letter in string.ascii_letters + "?" for size in sizes]
    for order, code in itertools.product(ORDERS, names + letters + sized + ["", "Float64", "M8[ns]", "é"]):
        yield order + code
    shapes = ["", "1", "()", "(1,)", "(1, 1) ", "1 ", "2", "11", "(1,2)"]
    for parts in itertools.product(ORDERS[:3], shapes, ORDERS[:3], ["f8", "h", "int32", "e"], ["", ",", " , ", ",i4"]):
        yield "".join(parts)


def headers():
    plain = "{'descr': %s, 'fortran_order': False, 'shape': %s}"
    for spelling in spellings():
        yield plain % (repr(spelling), "(2, 3)")
    for description in r"""u'>i4' U">i4" r'>i4' R'>i4' b'>i4' '''>i4''' '>'"i4" '\x3ei\64' '\u003ei\U00000034' r'\x3ei4'
            ('>i4') ('>i4',) ('>i4',()) ('>i4',1) ('>i4',(1,1)) ('>i4',[1]) ('>i4',2) (('>i4',1),()) ('>i4','<f4')
            ('>i4','<f8') [('a','>i4')] [('','>i4')] None 4 '>i4""".split():
        yield plain % (description, "(2, 3)")
    for shape in """() (6,) (6) 6 [2,3] (2L,3L) (0x2,0o3) (0b1_0,1_0) (+2,(3)) ((2,3)) (02,3) (00,3) (-0,3) (2.0,3)
            (2,,3) (,) (2,-3,-1) ((2,),3) ('2',3) (0x,) (1__0,)""".split():
        yield plain % ("'<u2'", shape)
    yield "\t{ # a comment\n'shape' \f: (2,\r\n3), \\\n'des' 'cr': '<i\\\n2', ('fortran_order'): (True),} # more\n"
    yield "({'descr': 'O', 'shape': None, 'fortran_order': 0, 'descr': 'i2', 'shape': (2,), 'fortran_order': False})"
    yield "{'descr': 'i2', 'shape': (2,), 'fortran_order': 0}"
    yield "{'descr': 'i2', 'shape': (2,)}"
    yield "{'descr': 'i2', 'shape': (2,), 'fortran_order': False, 'more': 1}"
    yield "{'descr': 'i2', 'shape': (2,), 'fortran_order': False} 1"


def verdict(header):
    try:
        array = np.load(io.BytesIO(header + bytes(4096)))
    except Exception:  # NumPy passes on whatever Python's parser raises
        return "refused"
    if array.dtype.str[1:] not in SUPPORTED:
        return "refused"
    order = "C" if array.flags.c_contiguous else "F"
    return " ".join([array.dtype.str.replace("|", "<"), order] + [str(size) for size in array.shape])


warnings.simplefilter("ignore")
for text in headers():
    encoded = text.encode("latin-1")
    whole = b"\x93NUMPY\1\0" + struct.pack("<H", len(encoded)) + encoded
    print(whole.hex(), verdict(whole))
