//! Values of the hash that may never change, computed apart from this crate. `no_std`, so that
//! firmware can check them too.

/// Seed, bytes, and both lanes as `Hasher::finish` gives them.
pub const HASHES: &[(u32, &[u8], u64)] = &[
    (0x0, b"", 0x0000_0000_9E37_79B9),
    (0x0, b"\x00", 0x0000_0000_3C6E_F372),
    (0x0, b"\x00\x00\x00\x00", 0x0000_0000_1715_609D),
    (0x1, b"\x00\x00\x00\x00", 0x19B1_8F93_7B77_B0CF),
    (0x0, b"*\x00\x00\x00", 0x2EA8_51BE_3F1D_8B63),
    (0x7, b"a", 0x042D_970E_5B44_652D),
    (0x7, b"ab", 0xBC44_6913_49FC_7CBA),
    (0x7, b"abc", 0xBC2C_86BA_C417_692A),
    (0x7, b"abcd", 0x049C_4B3D_9102_39C6),
    (0x7, b"abcde", 0x416C_38CC_155A_EF44),
    (0x5EED, b"order-42", 0xA4B8_F2A1_CD32_6B2A),
    (0xFFFFFFFF, b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 0x231E_E982_E23D_13B1),
    (0xDEADBEEF, b"0123456789abcdef", 0xF879_15A5_6855_7188),
    (0x2A, b"Gr\xC3\xBC\xC3\x9Fe, \xE4\xB8\x96\xE7\x95\x8C", 0x03AC_2922_B9C8_CFFC),
];
