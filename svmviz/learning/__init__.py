"""Kernels, the dual solver and machines: arrays in, frozen values out."""
