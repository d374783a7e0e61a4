MEMORY
{
  FLASH : ORIGIN = 0x08000000, LENGTH = 1M
  /* The stack lies lowest, so that an overflow faults and cannot eat into a filter. */
  STACK : ORIGIN = 0x20000000, LENGTH = 6K
  RAM : ORIGIN = 0x20000000 + 6K, LENGTH = 128K - 6K
}

_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
