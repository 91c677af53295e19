"""CODATA 2022, under the names that PICMI scripts use."""

c = 299792458.0
ep0 = 8.8541878188e-12
mu0 = 1.25663706127e-6
q_e = 1.602176634e-19
m_e = 9.1093837139e-31
m_p = 1.67262192595e-27
hbar = 1.054571817e-34
kb = 1.380649e-23
