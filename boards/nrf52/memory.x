/* This fits the smaller of the two chips. The flash from 352K to 512K is for src/kept.rs. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 352K
  RAM : ORIGIN = 0x20000000, LENGTH = 128K
}
