cmake_minimum_required(VERSION 3.22)
project(my_methods LANGUAGES CXX)

if(NOT TARGET meanfree::meanfree)
  find_package(meanfree REQUIRED)
endif()
meanfree_add_executable(gray_scott gray_scott.cpp)
meanfree_add_executable(lennard_jones lennard_jones.cpp)
meanfree_add_executable(soft_spheres soft_spheres.cpp)
