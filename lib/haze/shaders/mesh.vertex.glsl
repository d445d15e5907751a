// Draws a mesh emitter into the mask. Babylon's includes use the names positionUpdated, normalUpdated and finalWorld.
#include<bonesDeclaration>
#include<bakedVertexAnimationDeclaration>
#include<morphTargetsVertexGlobalDeclaration>
#include<morphTargetsVertexDeclaration>[0..maxSimultaneousMorphTargets]

// A vertex or an instance color scales the emitter by its brightest channel times its alpha.
float getColorIntensity(vec4 tint) {
    return min(max(tint.r, max(tint.g, tint.b)) * tint.a, 1.0);
}

// The inverse transpose of the upper 3 by 3 of `transform`, from its cofactors.
mat3 getNormalMatrix(mat4 transform) {
    mat3 axes = mat3(transform);
    mat3 cofactors = mat3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    return cofactors * (1.0 / dot(axes[0], cofactors[0]));
}

void main() {
    vec3 positionUpdated = position;
    vec3 normalUpdated = vec3(0.0);
    mat4 finalWorld = eyeRelativeWorld;
    vUV = vec2(0.5);
    vIntensity = 1.0;
#ifdef NORMAL
    normalUpdated = normal;
#endif
#ifdef UV1
    vUV = uv;
#endif
#ifdef VERTEX_COLOR
    vIntensity *= getColorIntensity(color);
#endif
#ifdef INSTANCE_COLOR
    vIntensity *= getColorIntensity(instanceColor);
#endif
#ifdef THIN_INSTANCES
    finalWorld *= mat4(world0, world1, world2, world3);
#endif
#include<morphTargetsVertexGlobal>
#include<morphTargetsVertex>[0..maxSimultaneousMorphTargets]
#include<bonesVertex>
#include<bakedVertexAnimation>

    vec3 eyeRelativePosition = (finalWorld * vec4(positionUpdated, 1.0)).xyz;
    mat3 normalMatrix = getNormalMatrix(finalWorld);
#ifdef VOLUME
    // Multiplying from the left applies the inverse of the world matrix.
    Camera camera = getCamera();
    MeshShape shape = getMeshShape();
    vec3 viewRay = camera.isPerspective ? eyeRelativePosition : camera.forward * dot(eyeRelativePosition, camera.forward);
    vCubePosition = (position - shape.boundsCenter) * shape.boundsScale;
    vCubeRay = viewRay * normalMatrix * shape.boundsScale;
#else
    vNormal = normalMatrix * normalUpdated;
#endif
    gl_Position = eyeRelativeViewProjection * vec4(eyeRelativePosition, 1.0);
}
