//! Values of the hash that may never change, computed apart from this crate. `no_std`, so that
//! firmware can check them too.

/// Seed, bytes, and both lanes as `Hasher::finish` gives them.
#[rustfmt::skip]
pub const HASHES: &[(u32, &[u8], u64)] = &[
    (0x0, b"", 0x2525_2525_2525_2525),
    (0x0, b"\x00", 0x4A4A_4A4A_4A4A_4A4A),
    (0x0, b"\x00\x00\x00\x00", 0xB9B9_B9B9_B9B9_B9B9),
    (0x1, b"\x00\x00\x00\x00", 0xD9E9_6E77_5356_B752),
    (0x0, b"*\x00\x00\x00", 0x641B_1204_0273_2A33),
    (0x7, b"a", 0x8CB4_08A8_D68E_A7B9),
    (0x7, b"ab", 0x0D45_21FC_636A_6587),
    (0x7, b"abc", 0xD225_F308_D8BB_3621),
    (0x7, b"abcd", 0x8189_1137_DE9C_2472),
    (0x7, b"abcde", 0xE628_85FC_7481_3046),
    (0x5EED, b"order-42", 0x321B_ECEB_1BFE_C4DC),
    (0xFFFFFFFF, b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 0xEDD1_A33A_2851_B50C),
    (0xDEADBEEF, b"0123456789abcdef", 0x539C_E16A_3545_18A5),
    (0x2A, b"Gr\xC3\xBC\xC3\x9Fe, \xE4\xB8\x96\xE7\x95\x8C", 0x3EB7_2F71_4103_5F0C),
];
