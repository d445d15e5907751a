// Draws a mesh emitter into the mask. Babylon's includes use the names positionUpdated, normalUpdated and finalWorld.
#include<bonesDeclaration>
#include<bakedVertexAnimationDeclaration>
#include<morphTargetsVertexGlobalDeclaration>
#include<morphTargetsVertexDeclaration>[0..maxSimultaneousMorphTargets]

// A vertex or an instance color scales the emitter by its brightest channel times its alpha.
fn getColorIntensity(tint: vec4f) -> f32 {
    return min(max(tint.r, max(tint.g, tint.b)) * tint.a, 1.0);
}

// The inverse transpose of the upper 3 by 3 of `transform`, from its cofactors.
fn getNormalMatrix(transform: mat4x4f) -> mat3x3f {
    let axes = mat3x3f(transform[0].xyz, transform[1].xyz, transform[2].xyz);
    let cofactors = mat3x3f(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    return cofactors * (1.0 / dot(axes[0], cofactors[0]));
}

@vertex fn main(input: VertexInputs) -> FragmentInputs {
    var positionUpdated = vertexInputs.position;
    var normalUpdated = vec3f(0.0);
    var finalWorld = uniforms.eyeRelativeWorld;
    vertexOutputs.vUV = vec2f(0.5);
    vertexOutputs.vIntensity = 1.0;
#ifdef NORMAL
    normalUpdated = vertexInputs.normal;
#endif
#ifdef UV1
    vertexOutputs.vUV = vertexInputs.uv;
#endif
#ifdef VERTEX_COLOR
    vertexOutputs.vIntensity *= getColorIntensity(vertexInputs.color);
#endif
#ifdef INSTANCE_COLOR
    vertexOutputs.vIntensity *= getColorIntensity(vertexInputs.instanceColor);
#endif
#ifdef THIN_INSTANCES
    finalWorld *= mat4x4f(vertexInputs.world0, vertexInputs.world1, vertexInputs.world2, vertexInputs.world3);
#endif
#include<morphTargetsVertexGlobal>
#include<morphTargetsVertex>[0..maxSimultaneousMorphTargets]
#include<bonesVertex>
#include<bakedVertexAnimation>

    let eyeRelativePosition = (finalWorld * vec4f(positionUpdated, 1.0)).xyz;
    let normalMatrix = getNormalMatrix(finalWorld);
#ifdef VOLUME
    // Multiplying from the left applies the inverse of the world matrix.
    let camera = getCamera();
    let shape = getMeshShape();
    let viewRay = select(camera.forward * dot(eyeRelativePosition, camera.forward), eyeRelativePosition, camera.isPerspective);
    vertexOutputs.vCubePosition = (vertexInputs.position - shape.boundsCenter) * shape.boundsScale;
    vertexOutputs.vCubeRay = viewRay * normalMatrix * shape.boundsScale;
#else
    vertexOutputs.vNormal = normalMatrix * normalUpdated;
#endif
    vertexOutputs.position = uniforms.eyeRelativeViewProjection * vec4f(eyeRelativePosition, 1.0);
}
