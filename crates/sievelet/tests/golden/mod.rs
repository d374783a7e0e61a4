//! Values of the hash that may never change, computed apart from this crate. `no_std`, so that
//! firmware can check them too.

/// Seed, bytes, and both lanes as `Hasher::finish` gives them.
#[rustfmt::skip]
pub const HASHES: &[(u32, &[u8], u64)] = &[
    (0x0, b"", 0x0000_0000_2525_2525),
    (0x0, b"\x00", 0x0000_0000_4A4A_4A4A),
    (0x0, b"\x00\x00\x00\x00", 0x0000_0000_B9B9_B9B9),
    (0x1, b"\x00\x00\x00\x00", 0x202F_B4BE_5356_B752),
    (0x0, b"*\x00\x00\x00", 0xAA61_584B_0273_2A33),
    (0x7, b"a", 0x4269_BE5E_D68E_A7B9),
    (0x7, b"ab", 0x9DD5_B28D_636A_6587),
    (0x7, b"abc", 0x3D91_5E74_D8BB_3621),
    (0x7, b"abcd", 0xC7CF_577E_DE9C_2472),
    (0x7, b"abcde", 0x0749_A71E_7481_3046),
    (0x5EED, b"order-42", 0xE3CD_9E9E_1BFE_C4DC),
    (0xFFFFFFFF, b"\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF", 0x9F83_54ED_2851_B50C),
    (0xDEADBEEF, b"0123456789abcdef", 0xDC25_69F5_3545_18A5),
    (0x2A, b"Gr\xC3\xBC\xC3\x9Fe, \xE4\xB8\x96\xE7\x95\x8C", 0xEC64_DD21_4103_5F0C),
];
