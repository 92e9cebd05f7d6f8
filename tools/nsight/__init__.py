"""Holds times, modelled bytes and causes to Nsight Systems and Nsight Compute."""
