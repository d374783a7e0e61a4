#if defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#endif /* SIEVELET_H */
